import{$ as e,H as _,O as n,X as r,bn as p,c,gn as a,m,o,s,un as u}from"./Switches-BT9BFXAH.js";import{c as f,d,i,l,o as h,s as g,t}from"./bits-B-_Uck56.js";var v=u(),y=_(`
  query MyOrders($statuses: [OrderStatus!], $after: String) {
    viewer {
      id
      orders(statuses: $statuses, first: 20, after: $after) {
        edges { cursor node { id status price createdAt voucher { id title shop { id name } } } }
        pageInfo { ...More }
      }
    }
  }
`),b={unpaid:[`UNPAID`],ready:[`PAID`],refunds:[`REFUND_DUE`,`REFUNDED`]};function x(){let[_,u]=d(),x={all:a(`All`),unpaid:a(`To pay`),ready:a(`Ready to use`),refunds:a(`Refunds`)},S=l(x,_.get(`tab`)),C=m(y,{statuses:b[S]});return v.jsxs(r,{className:`reading`,gap:`sm`,children:[v.jsx(o,{children:a(`My orders`)}),v.jsx(g,{options:x,value:S,onChange:e=>u({tab:e})}),v.jsx(c,{screen:C,children:({viewer:_})=>v.jsx(s,{screen:C,of:_?.orders,empty:a(`No orders`),children:({node:_})=>v.jsxs(`article`,{className:`card`,children:[v.jsxs(i,{children:[v.jsx(e,{component:p,to:`/orders/${_.id}`,className:`whole`,fw:600,truncate:!0,children:_.voucher.title}),v.jsx(h,{status:_.status})]}),v.jsxs(i,{children:[v.jsx(t,{parts:[n(_.price),_.voucher.shop.name]}),v.jsx(f,{at:_.createdAt})]})]},_.id)})})]})}export{x as default};