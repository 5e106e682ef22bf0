import{$ as e,H as f,On as n,X as r,c,gn as p,m,o,s,tt as l,un as u,z as d}from"./Switches-BT9BFXAH.js";import{t}from"./Textarea-D1C88wq5.js";import{a,c as h,i}from"./bits-B-_Uck56.js";import{t as g}from"./Dialog-47XAb8VK.js";import{t as _}from"./Photos-CFRZNqgb.js";var v=u();f(`
  fragment OwnReview on Blog {
    id title content rating publishedAt
    images { ...Photo }
    author { id nickname }
    shopReply { id content }
  }
`);var y=f(`
  query OwnReviews($id: ID!, $after: String) {
    shop(id: $id) { id name reviews(first: 20, after: $after) { edges { cursor node { ...OwnReview } } pageInfo { ...More } } }
  }
`),b=f(`
  mutation ReplyAsShop($id: ID!, $content: String) {
    result: replyAsShop(blogId: $id, content: $content) { blog { id shopReply { id content } } userErrors { ...Refusal } }
  }
`);function x({review:f}){let{id:n,shopReply:c}=f;return v.jsxs(r,{component:`article`,className:`card`,gap:`xs`,children:[v.jsxs(i,{children:[v.jsxs(l,{gap:`xs`,children:[v.jsx(a,{value:f.rating??0}),v.jsx(e,{size:`sm`,children:f.author.nickname})]}),v.jsx(h,{at:f.publishedAt})]}),v.jsxs(`div`,{children:[v.jsx(e,{fw:600,children:f.title}),v.jsx(e,{size:`sm`,className:`prose`,children:f.content})]}),v.jsx(_,{photos:f.images}),c&&v.jsxs(e,{size:`sm`,className:`evidence`,children:[v.jsx(`b`,{children:p(`The shop's reply`)}),` `,c.content]}),v.jsxs(l,{gap:`xs`,children:[v.jsx(g,{label:p(c?`Edit the reply`:`Reply`),submit:p(`Publish`),button:{size:`xs`},onSubmit:({text:e})=>d(b,{id:n,content:e(`content`)}),children:v.jsx(t,{name:`content`,label:p(`Everyone can read your reply`),rows:5,defaultValue:c?.content,required:!0,"data-autofocus":!0})}),c&&v.jsx(g,{label:p(`Remove the reply`),button:{size:`xs`},isDangerous:!0,warning:p(`The reply will be gone for good.`),onSubmit:()=>d(b,{id:n,content:null})})]})]})}function S(){let e=m(y,{id:n().id??``});return v.jsxs(v.Fragment,{children:[v.jsx(o,{children:p(`Reviews`)}),v.jsx(c,{screen:e,children:({shop:f})=>v.jsx(s,{screen:e,of:f?.reviews,empty:p(`No reviews yet`),children:({node:e})=>v.jsx(x,{review:e},e.id)})})]})}export{S as default};