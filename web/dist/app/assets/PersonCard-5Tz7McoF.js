import{$ as e,B as u,H as l,Q as r,_ as i,bn as a,cn as o,gn as s,un as c}from"./Switches-BT9BFXAH.js";import{n,t}from"./bits-B-_Uck56.js";var d=c();l(`fragment PersonCard on User { ...Person bio isFollowing isFollowedBy followerCount }`);var f=l(`
  mutation Follow($id: ID!) {
    result: followUsers(ids: [$id]) { users { ...PersonCard } userErrors { ...Refusal } }
  }
`),p=l(`
  mutation Unfollow($id: ID!) {
    result: unfollowUsers(ids: [$id]) { users { ...PersonCard } userErrors { ...Refusal } }
  }
`);function m({person:e}){let l=o(),{id:a,isFollowing:c,isFollowedBy:n,followerCount:t}=e;if(i()?.user.id===a)return null;function m(){c?u(e,{isFollowing:!1,followerCount:t-1},p,{id:a}):u(e,{isFollowing:!0,followerCount:t+1},f,{id:a})}return d.jsx(r,{className:`above`,size:`xs`,radius:`xl`,flex:`none`,variant:c?`default`:`filled`,"aria-pressed":c,onClick:()=>l(m),children:s(c?n?`Mutual`:`Following`:n?`Follow back`:`Follow`)})}function h({person:u}){return d.jsxs(`article`,{className:`card item`,children:[d.jsx(n,{person:u,size:44}),d.jsxs(`div`,{className:`text`,children:[d.jsx(e,{component:`h3`,fw:600,truncate:!0,children:d.jsx(a,{to:`/people/${u.id}`,className:`whole`,children:u.nickname})}),d.jsx(t,{parts:[u.bio]})]}),d.jsx(m,{person:u})]})}export{h as n,m as t};